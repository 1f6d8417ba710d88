"""Graph rules, one file for each subject. They are tried in the order of the files' names."""
