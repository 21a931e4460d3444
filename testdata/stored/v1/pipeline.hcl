specialization "proved" {
  source   = "scale.nx"
  pipeline = "r0-proved"
  static   = { k = 3 }
}

specialization "x1" {
  source   = "lookup.nx"
  pipeline = "r1"
  static   = { table = [14, 35] }
}
