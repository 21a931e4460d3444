specialization "tally" {
  source   = "tally.nx"
  pipeline = "r1"
  static   = { step = 3 }
}
