# func GCD(a, b int64) (int64, error)
specialization "gcd" {
  source = "."
  entry  = "run"
  static = { code = gocall("assemble", file("gcd.asm")) }

  go {
    file = "gcd_gen.go"
    func = "GCD"
    test = true
  }
}
