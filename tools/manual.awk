# Turns --help into a man page. The text is a usage line, a summary, any paragraphs, and lists
# under headings such as "Options:", with a blank line between each.

function escape(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/~/, "\\(ti", text)
    while (sub(/`/, "\\fB", text))
        sub(/`/, "\\fR", text)
    return (text ~ /^[.']/ ? "\\&" : "") text
}

# A row is a command, or an option with any value in capitals, and then its help.
function print_row(row,    term) {
    sub(/^ +/, "", row)
    match(row, /^(-., )?[^ ]+( [A-Z][A-Zx:,.+=\/|_-]* )?/)
    term = substr(row, 1, RLENGTH)
    row = substr(row, RLENGTH + 1)
    sub(/ $/, "", term)
    sub(/^ +/, "", row)
    print ".TP\n\\fB" escape(term) "\\fR\n" escape(row)
}

BEGIN {
    RS = ""
    FS = "\n"
}

NR == 1 {
    usage = substr($0, length("Usage: ") + 1)
    next
}

NR == 2 {
    summary = tolower(substr($0, 1, 1)) substr($0, 2)
    sub(/\.$/, "", summary)
    gsub(/\n/, " ", summary)
    printf ".TH %s 1 %s \"%s\"\n", toupper(name), day, version
    print ".SH NAME\n" escape(name " - " summary)
    print ".SH SYNOPSIS\n" escape(usage)
    print ".SH DESCRIPTION\n" escape($0)
    next
}

$1 ~ /^[A-Z][a-z]+:$/ {
    print ".SH " toupper(substr($1, 1, length($1) - 1))
    for (line = 2; line <= NF; line++)
        print_row($line)
    next
}

{
    print ".PP"
    for (line = 1; line <= NF; line++)
        print escape($line)
}

END {
    print ".SH SEE ALSO"
    count = split(related, pages, " ")
    for (page = 1; page <= count; page++)
        print ".BR " escape(pages[page]) " (1)" (page < count ? "," : "")
}
