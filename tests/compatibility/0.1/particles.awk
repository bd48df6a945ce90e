# Holds the CSV of `fleck sim` (the second file) to the first, whose lines are an emitter's name
# and what is true of each of its particles: COLUMN=VALUE or COLUMN=LOW..HIGH. `count` and
# `distance` (from the origin) serve as columns too. The values are worked out from the fields.
function check(emitter, column, actual,    ends, last) {
    if (!((emitter, column) in wanted))
        return
    seen[emitter, column]
    last = split(wanted[emitter, column], ends, /\.\./)
    if (actual !~ /^-?[0-9]/ || actual < ends[1] - 0.03 || actual > ends[last] + 0.03) {
        print emitter ": " column " is " actual ", not " wanted[emitter, column]
        failed = 1
    }
}
NR == FNR {
    counts[$1] = 0
    for (i = 2; i <= NF; i++) {
        split($i, pair, "=")
        wanted[$1, pair[1]] = pair[2]
    }
    next
}
FNR == 1 { columns = split($0, names, ","); next }
{
    split($0, cells, ",")
    counts[cells[1]]++
    for (i = 2; i <= columns; i++)
        check(cells[1], names[i], row[names[i]] = cells[i] + 0)
    check(cells[1], "distance", sqrt(row["x"] ^ 2 + row["y"] ^ 2 + row["z"] ^ 2))
}
END {
    for (emitter in counts)
        check(emitter, "count", counts[emitter])
    for (key in wanted) {
        if (!(key in seen)) {
            print "never seen: " key
            failed = 1
        }
    }
    exit failed
}
