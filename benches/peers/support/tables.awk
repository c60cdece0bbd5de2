# Copies a page, and after each line `<!-- benches/peers/NAME -->` replaces the next table with that
# benchmark's rows.
skipping && /^\|/ { next }
{ skipping = 0; print }
/^<!-- benches\/peers\/.* -->$/ {
    file = rows "/" substr($0, 20, length($0) - 23) ".tsv"
    skipping = 1
    count = has_peer = 0
    while ((getline line[count + 1] < file) > 0) {
        split(line[++count], cell, "\t")
        has_peer = has_peer || cell[5] != "-"
    }
    print has_peer ? "| Work | Input | Unit | clipcheck | Peer | Its figure | Ratio | Target |" : "| Work | Input | Unit | clipcheck |"
    print has_peer ? "|---|---|---|--:|---|--:|--:|--:|" : "|---|---|---|--:|"
    for (i = 1; i <= count; i++) {
        split(line[i], cell, "\t")
        for (k = 1; k <= (has_peer ? 8 : 4); k++)
            printf "| %s ", cell[k]
        print "|"
    }
}
