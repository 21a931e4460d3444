specialization "boiler" {
  source   = "calibrate.nx"
  pipeline = "r0-proved" # R0, then a proof that shares no code with it, and a differential test

  static = {
    probe = { zero = 512, gain = 15, amplifier_stages = 3, scale = { Kelvin = [] } }
  }
}
