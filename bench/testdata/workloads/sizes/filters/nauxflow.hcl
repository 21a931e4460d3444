variable "size" {
  type    = number
  default = 100
}

specialization "filters" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "filters_gen.go"
    func = "Find"
  }
}
