plugin "script" {
  path = "./pinned.sh"
  sha256 = "9d00ecbf16755c7d8e4cc7abed11e76642eb44293b17470320fc4b5722ddb961"
}
