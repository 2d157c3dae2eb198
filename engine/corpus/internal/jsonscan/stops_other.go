package jsonscan

// markBlocks leaves all the work to markFrom.
func markBlocks(_, _ []byte) int { return 0 }
