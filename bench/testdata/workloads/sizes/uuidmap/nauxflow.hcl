variable "size" {
  type    = number
  default = 100
}

specialization "uuidmap" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "uuidmap_gen.go"
    func = "Find"
  }
}
