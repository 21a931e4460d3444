specialization "count" {
  source   = "count.nx"
  pipeline = "r1"
  static   = { prefix = "ab", weights = [2, 3, 5] }
}
