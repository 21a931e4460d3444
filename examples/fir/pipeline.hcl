specialization "halfband" {
  source      = "fir.nx"
  pipeline    = "r1"
  static_file = "halfband.json"
}
