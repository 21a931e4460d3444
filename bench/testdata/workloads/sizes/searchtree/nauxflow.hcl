variable "size" {
  type    = number
  default = 100
}

specialization "searchtree" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "searchtree_gen.go"
    func = "Find"
  }
}
