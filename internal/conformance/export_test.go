package conformance

// ParseArchive lets the test that writes the archives read them.
var ParseArchive = parseArchive
