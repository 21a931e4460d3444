variable "size" {
  type    = number
  default = 100
}

specialization "sorted" {
  source = "."
  entry  = "find"
  static = { table = gocall("build", var.size) }

  go {
    file = "sorted_gen.go"
    func = "Find"
  }
}
