variable "size" {
  type    = number
  default = 100
}

specialization "maptrie" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "maptrie_gen.go"
    func = "Find"
  }
}
