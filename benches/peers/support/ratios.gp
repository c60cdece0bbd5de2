# Each measured ratio beside its target, from ratios.dat.
set datafile separator tab
stats 'ratios.dat' using 2 nooutput
set terminal svg size 1150, 90 + 20 * STATS_records font 'sans,12' background 'white' noenhanced
set logscale x
set xrange [0.5:*]
set yrange [STATS_records - 0.4:-0.6]
set xlabel 'times better than the peer'
set grid xtics ytics
set key above
plot 'ratios.dat' using 2:0:ytic(1) with points pointtype 7 linecolor '#0b62a4' title 'measured', \
     '' using 3:0 with points pointtype 2 linecolor '#444444' title 'target'
