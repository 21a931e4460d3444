variable "size" {
  type    = number
  default = 100
}

specialization "inttree" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "inttree_gen.go"
    func = "Find"
  }
}
