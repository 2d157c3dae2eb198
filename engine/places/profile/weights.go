package profile

// Weights are natural logarithms of probabilities. They were set by reading profiles beside their geotags.
const (
	everyone = 21 // turns the index's numbers of people into probabilities

	wordNoise    = -5
	letterNoise  = -1.5
	leastNoise   = -16
	hanNoise     = -6.5
	kanaNoise    = -3.5
	hangulNoise  = -6
	digitNoise   = -3.7
	flagNoise    = -8
	loneFlag     = -2.5 // a flag is the author's country 80% of the time alone, and 30% among others
	codeNoise    = -10.5
	shortNoise   = -4.5
	misspelling  = -3.5
	cutWord      = -3 // a name starts or ends within a word
	splitWord    = -4 // a name of one word is written as several
	furtherPlace = -3

	heldByTown      = -2.5
	heldByArea      = -2
	heldByRegion    = -0.7
	heldByCountry   = -0.7
	rareHolder      = -2.5
	countryCode     = -3.5
	looseCode       = -3   // a code in lower case, amid other words
	holderFirst     = -1.5 // in a script that does not put it so
	holderApart     = -1.5 // with other words between
	holderBroken    = -2   // after a slash or the like
	strayBeside     = -1.5 // for each side on which an unexplained word touches the name
	stray           = -0.4 // for each unexplained word
	unheld          = -2.5 // for being followed by a place that does not hold it
	namesake        = -6   // that such a name is of a neighbourhood which the index lacks
	stateAndCountry = 1.5  // "Washington, USA" is how Twitter writes a state; a town gets its state
	afterUnknown    = 2.5  // "Smallville, LA" is in Louisiana
	later           = -0.3 // for not coming first

	sureSlope = 0.7
	sureShift = 0
	sureStray = 0.25 // what is lost when nothing else of the text is explained
)

const (
	mostSure    = 0.98
	leastSure   = 0.02
	leastShare  = 0.01
	secondShare = 0.7  // of the first's, for a second place that is as sure
	leastHolder = 10.3 // 30,000 people make a town that has neighbourhoods
	cityKm      = 35
)
