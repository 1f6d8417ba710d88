; The driver: it carries out the orders of `script.py`, and knows nothing of the code that it runs.
; An order is eight words of 64 bits: what to do, and its operands. The names after a dollar sign
; are filled in by `building.py`. It keeps nothing on its stack while the code runs.

declare $word @harness.system($word, $word, $word, $word, $word, $word, $word)
declare void @harness.enter() noreturn

; Standard input is the file of the two shared areas, and standard output is a socket.
define void @harness.main() #0 {
  call $word @harness.system($word $mmap, $word $ORDERS, $word $AREA, $word 1, $word 17, $word 0, $word 0)
  call $word @harness.system($word $mmap, $word $ANSWERS, $word $AREA, $word 3, $word 17, $word 0, $word $SECOND_AREA)
  call void @harness.obey(ptr inttoptr ($word $NOTHING to ptr))
  unreachable
}

define internal void @harness.obey(ptr %first) #0 {
entry:
  br label %order
order:
  %at = phi ptr [ %first, %entry ], [ %following, %next ], [ %script, %begin ]
  store volatile ptr %at, ptr inttoptr ($word $CURSOR to ptr)
  %what = load volatile $word, ptr %at
  %a.at = getelementptr i64, ptr %at, i32 1
  %b.at = getelementptr i64, ptr %at, i32 2
  %c.at = getelementptr i64, ptr %at, i32 3
  %d.at = getelementptr i64, ptr %at, i32 4
  %e.at = getelementptr i64, ptr %at, i32 5
  %a = load $word, ptr %a.at
  %b = load $word, ptr %b.at
  %c = load $word, ptr %c.at
  %d = load $word, ptr %d.at
  %e = load $word, ptr %e.at
  switch $word %what, label %end [
    $word $COPY, label %copy
    $word $CHECK, label %check
    $word $BLEND, label %blend
    $word $RUN, label %run
    $word $MARK, label %mark
    $word $SYSTEM, label %system
  ]
copy:
  %to.base = call $word @harness.base($word %d)
  %from.base = call $word @harness.base($word %e)
  %to = add $word %a, %to.base
  %from = add $word %b, %from.base
  call void @harness.copy($word %to, $word %from, $word %c)
  br label %next
check:
  call void @harness.check($word %a, $word %b, $word %c, $word %d)
  br label %next
blend:
  call void @harness.blend($word %a, $word %b, $word %c)
  br label %next
run:
  %hangs = load volatile $word, ptr inttoptr ($word $HANGS to ptr)
  %is.patient = icmp ult $word %hangs, $MOST_HANGS
  br i1 %is.patient, label %enter, label %skip
enter:
  call void @harness.enter()
  unreachable
skip:
  %later = call ptr @harness.next.mark()
  %before = getelementptr i64, ptr %later, i32 -8
  br label %next
mark:
  store volatile $word %a, ptr inttoptr ($word $STATUS to ptr)
  br label %next
system:
  %f.at = getelementptr i64, ptr %at, i32 6
  %g.at = getelementptr i64, ptr %at, i32 7
  %f = load $word, ptr %f.at
  %g = load $word, ptr %g.at
  %outcome = call $word @harness.system($word %a, $word %b, $word %c, $word %d, $word %e, $word %f, $word %g)
  %has.failed = icmp ugt $word %outcome, -4096
  br i1 %has.failed, label %quit, label %next
next:
  %done = phi ptr [ %at, %copy ], [ %at, %check ], [ %at, %blend ], [ %at, %mark ], [ %at, %system ], [ %before, %skip ]
  %following = getelementptr i64, ptr %done, i32 8
  br label %order
end:
  call $word @harness.system($word $write, $word 1, $word $HANGS, $word 1, $word 0, $word 0, $word 0)
  %heard = call $word @harness.system($word $read, $word 1, $word $HANGS, $word 1, $word 0, $word 0, $word 0)
  %goes.on = icmp eq $word %heard, 1
  br i1 %goes.on, label %begin, label %quit
begin:  ; the byte that we have read is a zero
  %script = load volatile ptr, ptr inttoptr ($word $SCRIPT to ptr)
  br label %order
quit:
  call $word @harness.system($word $exit, $word 1, $word 0, $word 0, $word 0, $word 0, $word 0)
  unreachable
}

; The code has come to a stub, and its registers are saved.
define void @harness.left() #0 {
  %at = load volatile ptr, ptr inttoptr ($word $CURSOR to ptr)
  %expected.at = getelementptr i64, ptr %at, i32 1
  %record.at = getelementptr i64, ptr %at, i32 2
  %size.at = getelementptr i64, ptr %at, i32 3
  %expected = load $word, ptr %expected.at
  %record = load $word, ptr %record.at
  %size = load $word, ptr %size.at
  call void @harness.copy($word %record, $word $STATE, $word %size)
  %exit = load volatile $word, ptr inttoptr ($word $STATE to ptr)
  %is.expected = icmp eq $word %exit, %expected
  br i1 %is.expected, label %on, label %off
on:
  %following = getelementptr i64, ptr %at, i32 8
  call void @harness.obey(ptr %following)
  unreachable
off:
  %later = call ptr @harness.next.mark()
  call void @harness.obey(ptr %later)
  unreachable
}

; Notes the signal, the address that it is about and the instruction, and never returns.
define void @harness.signalled(i32 %number, ptr %info, ptr %context) #0 {
  %status = load volatile ptr, ptr inttoptr ($word $STATUS to ptr)
  %signal = zext i32 %number to i64
  store volatile i64 %signal, ptr %status
  %address.at = getelementptr i8, ptr %info, i32 $ADDRESS_IN_INFO
  %address = load $word, ptr %address.at
  %second = getelementptr i64, ptr %status, i32 1
  store volatile $word %address, ptr %second
  %pc.at = getelementptr i8, ptr %context, i32 $PC_IN_CONTEXT
  %pc = load $word, ptr %pc.at
  %third = getelementptr i64, ptr %status, i32 2
  store volatile $word %pc, ptr %third
  %is.late = icmp eq i32 %number, $OUT_OF_TIME
  %one = zext i1 %is.late to $word
  %hangs = load volatile $word, ptr inttoptr ($word $HANGS to ptr)
  %more = add $word %hangs, %one
  store volatile $word %more, ptr inttoptr ($word $HANGS to ptr)
  %later = call ptr @harness.next.mark()
  call void @harness.obey(ptr %later)
  unreachable
}

define internal ptr @harness.next.mark() #1 {
entry:
  %start = load volatile ptr, ptr inttoptr ($word $CURSOR to ptr)
  br label %loop
loop:
  %last = phi ptr [ %start, %entry ], [ %at, %loop ]
  %at = getelementptr i64, ptr %last, i32 8
  %what = load $word, ptr %at
  %is.found = icmp ule $word %what, $MARK
  br i1 %is.found, label %done, label %loop
done:
  ret ptr %at
}

; The word at an address, or 0 without one.
define internal $word @harness.base($word %address) #1 {
  %is.given = icmp ne $word %address, 0
  %known = select i1 %is.given, $word %address, $word $NOTHING
  %at = inttoptr $word %known to ptr
  %base = load volatile $word, ptr %at
  ret $word %base
}

define internal void @harness.copy($word %to, $word %from, $word %size) #1 {
entry:
  %target = inttoptr $word %to to ptr
  %source = inttoptr $word %from to ptr
  br label %words
words:
  %i = phi $word [ 0, %entry ], [ %i.next, %word ]
  %i.next = add $word %i, $WORD
  %has.word = icmp ule $word %i.next, %size
  br i1 %has.word, label %word, label %bytes
word:
  %word.from = getelementptr i8, ptr %source, $word %i
  %word.to = getelementptr i8, ptr %target, $word %i
  %whole = load volatile $word, ptr %word.from
  store volatile $word %whole, ptr %word.to
  br label %words
bytes:
  %j = phi $word [ %i, %words ], [ %j.next, %byte ]
  %has.byte = icmp ult $word %j, %size
  br i1 %has.byte, label %byte, label %done
byte:
  %byte.from = getelementptr i8, ptr %source, $word %j
  %byte.to = getelementptr i8, ptr %target, $word %j
  %part = load volatile i8, ptr %byte.from
  store volatile i8 %part, ptr %byte.to
  %j.next = add $word %j, 1
  br label %bytes
done:
  ret void
}

; If some words are not as in the model, notes the address of the first and mends them all.
define internal void @harness.check($word %start, $word %model, $word %size, $word %report) #1 {
entry:
  %actual = inttoptr $word %start to ptr
  %wanted = inttoptr $word %model to ptr
  br label %loop
loop:
  %i = phi $word [ 0, %entry ], [ %i.next, %same ]
  %actual.at = getelementptr i8, ptr %actual, $word %i
  %wanted.at = getelementptr i8, ptr %wanted, $word %i
  %one = load volatile $word, ptr %actual.at
  %other = load volatile $word, ptr %wanted.at
  %is.same = icmp eq $word %one, %other
  br i1 %is.same, label %same, label %mend
same:
  %i.next = add $word %i, $WORD
  %has.more = icmp ult $word %i.next, %size
  br i1 %has.more, label %loop, label %done
mend:
  %report.at = inttoptr $word %report to ptr
  %address = add $word %start, %i
  %noted = or $word %address, 1  ; so that it is no zero
  store volatile $word %noted, ptr %report.at
  call void @harness.copy($word %start, $word %model, $word %size)
  br label %done
done:
  ret void
}

; Each word of the state keeps the bits of the mask, and has the new word added.
define internal void @harness.blend($word %new, $word %mask, $word %size) #1 {
entry:
  %news = inttoptr $word %new to ptr
  %masks = inttoptr $word %mask to ptr
  br label %loop
loop:
  %i = phi $word [ 0, %entry ], [ %i.next, %loop ]
  %state.at = getelementptr i8, ptr inttoptr ($word $STATE to ptr), $word %i
  %new.at = getelementptr i8, ptr %news, $word %i
  %mask.at = getelementptr i8, ptr %masks, $word %i
  %old = load volatile $word, ptr %state.at
  %added = load volatile $word, ptr %new.at
  %bits = load volatile $word, ptr %mask.at
  %kept = and $word %old, %bits
  %sum = add $word %kept, %added
  store volatile $word %sum, ptr %state.at
  %i.next = add $word %i, $WORD
  %has.more = icmp ult $word %i.next, %size
  br i1 %has.more, label %loop, label %done
done:
  ret void
}

attributes #0 = { noreturn nounwind noimplicitfloat "no-jump-tables"="true" }
attributes #1 = { nounwind noimplicitfloat }
