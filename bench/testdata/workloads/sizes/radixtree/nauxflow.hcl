variable "size" {
  type    = number
  default = 100
}

specialization "radixtree" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "radixtree_gen.go"
    func = "Find"
  }
}
