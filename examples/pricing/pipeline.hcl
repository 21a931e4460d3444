# One specialization for each file in tenants/. `nauxflow generate` writes them all to price_gen.go,
# and `nauxflow run` publishes each as out/price/KEY.
specialization "price" {
  for_each    = { for file in fileset("tenants", "*.json") : trimsuffix(file, ".json") => file }
  source      = "price.nx"
  static_file = "tenants/${each.value}"

  go {
    file = "price_gen.go"
    func = "Price"
  }
}
