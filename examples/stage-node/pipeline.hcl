plugin "csv" {
  path = "node"
  args = ["./stage.js"]
  read = ["stage.js", "package.json", "node_modules", "../../sdk/stage.proto"]
}

variable "taps" {
  default = "taps.csv"
}

specialization "smooth" {
  source   = "../fir/fir.nx"
  pipeline = "r1"
  static   = { taps = stage.import.value }

  stage "import" {
    run    = "csv.import"
    inputs = { table = rawfile(var.taps) }
  }
}
