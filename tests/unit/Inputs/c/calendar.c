/* Gregorian dates from the year 1 onwards. */
#include <stdio.h>

struct date {
    int year, month, day;
};

static const unsigned char month_days[12] = {31, 28, 31, 30, 31, 30,
                                             31, 31, 30, 31, 30, 31};
static const char month_names[12][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

static int is_leap(int year) {
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

int days_in_month(int year, int month) {
    if (month < 1 || month > 12)
        return 0;
    return month_days[month - 1] + (month == 2 && is_leap(year));
}

int day_of_year(struct date d) {
    int days = d.day;
    for (int m = 1; m < d.month; m++)
        days += days_in_month(d.year, m);
    return days;
}

struct date next_day(struct date d) {
    if (++d.day > days_in_month(d.year, d.month)) {
        d.day = 1;
        if (++d.month > 12) {
            d.month = 1;
            d.year++;
        }
    }
    return d;
}

int format_date(char *out, size_t size, struct date d) {
    if (d.day < 1 || d.day > days_in_month(d.year, d.month))
        return snprintf(out, size, "invalid");
    return snprintf(out, size, "%d %s %04d", d.day, month_names[d.month - 1], d.year);
}
