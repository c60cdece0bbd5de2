# Draws each column of `data` against the first. Series differ in dashes or hatching as well as in colour.
set terminal svg size 520,350 dynamic font 'sans-serif,13' noenhanced background '#ffffff'
set encoding utf8
set datafile separator tab
set datafile commentschars ''
set title heading
set xlabel x_label
set ylabel y_label
set key below samplen 3 height 1 autotitle columnheader
if (last_column == 2) { set key off }
set border 3 linecolor '#667085'
set tics nomirror out textcolor '#3d4557'
set format '%.12g'
set grid ytics linetype 1 linecolor '#e4e7ec'
set yrange [0:1<*]
set offsets 0, 0, graph 0.05, 0
set linetype 1 linecolor '#1f63d6' linewidth 2
set linetype 2 linecolor '#c2410c' linewidth 2 dashtype 2
set linetype 3 linecolor '#0b7a53' linewidth 2 dashtype 3
set linetype 4 linecolor '#7c3aed' linewidth 2 dashtype 4

set style data lines
if (shape eq 'steps') { set style data steps }
if (shape eq 'boxes') {
    set style data boxes
    set style fill pattern 3 border
    set boxwidth 0.8 relative
}
plot for [column = 2:last_column] data using 1:column
