package canon

// Seal returns the file form of a certificate or of evidence: its encoding, which
// Seal appends to, and then its identity.
func Seal(encoding []byte) []byte {
	identity := HashOf(encoding)
	return append(encoding, identity[:]...)
}

// Unseal splits a sealed file into an encoding and the identity declared for it,
// which may be false. A file too short for both is all encoding, and will not decode.
func Unseal(file []byte) (encoding []byte, declared Hash) {
	end := len(file) - len(declared)
	if end < 0 {
		return file, declared
	}
	return file[:end:end], Hash(file[end:])
}

// IdentityOf returns the identity of the artifact in a file: the hash of the file,
// less the seal if it has one.
func IdentityOf(file []byte) Hash {
	if d := DomainOf(file); d == CertificateDomain || d == EvidenceDomain {
		file, _ = Unseal(file)
	}
	return HashOf(file)
}
