package bucket

import "testing"

func TestTheEndpointIsOnlyEverOneThatWasSet(t *testing.T) {
	for _, c := range []struct{ forS3, forAll, want string }{
		{"", "", ""},
		{"", "https://127.0.0.1:2", "127.0.0.1:2"},
		{"http://127.0.0.1:1/", "https://127.0.0.1:2", "127.0.0.1:1"},
		{"http://127.0.0.1:1\r", "", "127.0.0.1:1"},
		{"127.0.0.1:1", "", ""},
		{"http://127.0.0.1:1/bucket", "", ""},
	} {
		t.Setenv("AWS_ENDPOINT_URL_S3", c.forS3)
		t.Setenv("AWS_ENDPOINT_URL", c.forAll)
		endpoint, err := endpointSetting()
		if (err != nil) != (c.want == "") || err == nil && endpoint.Host != c.want {
			t.Errorf("%+v gives %v, %v", c, endpoint, err)
		}
	}
}
