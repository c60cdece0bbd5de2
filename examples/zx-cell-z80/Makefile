# Assembles the walker into a tape that a Spectrum can load.
walker.tap: walker.asm
	pasmo --tapbas walker.asm walker.tap walker.sym
