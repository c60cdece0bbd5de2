# Assembles the walker with cc65's tools.
slope.bin: slope.s
	ca65 -g -o slope.o slope.s
	ld65 -t none -S 0x1000 -Ln slope.lbl -o slope.bin slope.o
	$(RM) slope.o
