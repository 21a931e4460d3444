package bucket

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/nauxflow/nauxflow/diag"
)

const (
	// keyTime bounds the search for a key. A credential_process may be waiting for a person to log in.
	keyTime = time.Minute
	// renewalTime is how long before it expires a key is replaced, so that none expires on its way to the server.
	renewalTime = time.Minute
)

// loadSettings has AWS's SDK read its variables and its files. That asks no server: a key is fetched on first use.
func loadSettings(ctx context.Context) (aws.Config, error) {
	options := []func(*config.LoadOptions) error{
		config.WithDefaultRegion("us-east-1"),
		config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(stallTime)),
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewalTime }),
		// In the mode "auto", the SDK would ask the metadata address where it is running.
		config.WithDefaultsMode(aws.DefaultsModeStandard),
	}
	// The SDK asks for the machine's role unless this is "true". Here it takes a "false".
	if !strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false") {
		options = append(options,
			config.WithEC2RoleCredentialOptions(func(o *ec2rolecreds.Options) { o.Client = noMetadata{} }),
			config.WithEndpointCredentialOptions(func(o *endpointcreds.Options) {
				o.HTTPClient, o.Retryer = noMetadata{}, aws.NopRetryer{}
			}))
	}
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return aws.Config{}, diag.New("StoreSettings", "cannot read AWS's settings: %.300s", err).
			Try("check AWS_PROFILE and the other AWS_ variables, and the files ~/.aws/config and ~/.aws/credentials")
	}
	return settings, nil
}

var errNoMetadata = errors.New("the metadata address is not to be asked")

// noMetadata stands in for the addresses that give an instance or a container its role, and sends nothing.
type noMetadata struct{}

func (noMetadata) Do(*http.Request) (*http.Response, error) { return nil, errNoMetadata }

func (noMetadata) GetMetadata(
	context.Context, *imds.GetMetadataInput, ...func(*imds.Options),
) (*imds.GetMetadataOutput, error) {
	return nil, errNoMetadata
}

// A keySource gives minio the keys that AWS's SDK finds. It never gives an empty one, with which minio would send
// the request unsigned.
type keySource struct{ sdk aws.CredentialsProvider }

func (s keySource) key(ctx context.Context) (credentials.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, keyTime)
	defer cancel()
	key, err := s.sdk.Retrieve(ctx)
	if err == nil && !key.HasKeys() {
		err = errors.New("the one that was found is empty")
	}
	if err != nil {
		return credentials.Value{}, explainNoKey(err)
	}
	return credentials.Value{
		AccessKeyID:     key.AccessKeyID,
		SecretAccessKey: key.SecretAccessKey,
		SessionToken:    key.SessionToken,
		SignerType:      credentials.SignatureV4,
	}, nil
}

func (s keySource) Retrieve() (credentials.Value, error) { return s.key(context.Background()) }

func (s keySource) RetrieveWithCredContext(*credentials.CredContext) (credentials.Value, error) {
	return s.Retrieve()
}

// IsExpired has minio ask each time. The SDK keeps the key, and knows when to renew it.
func (keySource) IsExpired() bool { return true }

const renewHint = "log in again, as with `aws sso login`, or get a new AWS_SESSION_TOKEN"

// isExpiry reports whether an error code of S3 or of STS says that a token has expired.
func isExpiry(code string) bool {
	return code == "ExpiredToken" || code == "ExpiredTokenException" || code == "TokenRefreshRequired"
}

func explainNoKey(err error) error {
	if errors.Is(err, errNoMetadata) {
		return diag.New("StoreSettings", "the store is in S3, and no key is set").
			Try("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; " +
				"to use the role of this instance or container, set AWS_EC2_METADATA_DISABLED=false")
	}
	if failure, ok := errors.AsType[*processcreds.ProviderError](err); ok {
		// After the first colon, the SDK may quote all that the program printed, and so a secret.
		cause, _, _ := strings.Cut(failure.Err.Error(), ":")
		return diag.New("StoreSettings", "the profile's credential_process gave no key: %s", cause).
			Try("run it yourself: it must print the key as JSON, and read no input")
	}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && isExpiry(refusal.ErrorCode()) {
		return diag.New("StoreDenied", "cannot get a key for the store, since a token has expired: %.200s", refusal).
			Try(renewHint)
	}
	return diag.New("StoreSettings", "cannot get a key for the store: %.500s", err).
		Try("check the profile with `aws sts get-caller-identity`; if a session has expired, log in again")
}
