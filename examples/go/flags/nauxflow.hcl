# func ForTenant(key string) (func(user User) string, bool)
specialization "flags" {
  for_each    = { for file in fileset("tenants", "*.json") : trimsuffix(file, ".json") => file }
  source      = "."
  entry       = "evaluate"
  static_file = "tenants/${each.value}"

  go {
    file = "flags_gen.go"
    func = "ForTenant"
  }
}
