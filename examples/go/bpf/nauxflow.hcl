# func MatchDNS(packet []byte) (int, error)
specialization "dns" {
  source = "."
  entry  = "match"
  static = { vm = gocall("udpTo", 53) }

  go {
    file = "dns_gen.go"
    func = "MatchDNS"
  }
}
