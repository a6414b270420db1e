#include "storage/aws.h"

#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/AWSError.h>
#include <aws/core/client/ClientConfiguration.h>
#include <aws/core/client/CoreErrors.h>
#include <aws/core/client/RetryStrategy.h>
#include <aws/core/config/EndpointResolver.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "storage/backoff.h"
#include "storage/environment.h"

namespace recolumn::aws {
namespace {

using Aws::Client::ClientConfiguration;
using Aws::Client::CoreErrors;

constexpr long kUsualAttempts = 8;

bool IsNamed(const SdkError& error, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, std::string_view(error.GetExceptionName()));
}

// The SDK's own strategy tries three times, and not at all once many threads have been throttled.
class PatientRetries final : public Aws::Client::RetryStrategy {
 public:
  explicit PatientRetries(long attempts) : attempts_(attempts) {}

  bool ShouldRetry(const SdkError& error, long retries) const override {
    const bool passing = error.ShouldRetry() || IsThrottled(error) ||
                         IsNamed(error, {"InternalError", "ConditionalRequestConflict",
                                         "InternalServiceException", "OperationTimeoutException"});
    return passing && retries + 1 < attempts_;
  }
  long CalculateDelayBeforeNextRetry(const SdkError& error, long retries) const override {
    return BackoffAfter(retries, IsThrottled(error)).count();
  }
  long GetMaxAttempts() const override { return attempts_; }

 private:
  long attempts_;
};

std::string Setting(const char* variable, const char* profile_key) {
  const std::string value = EnvironmentVariable(variable);
  return value.empty() ? Aws::Config::GetCachedConfigValue(profile_key) : value;
}

// The SDK is never shut down: that waits for clients, which may live as long as the process.
void StartSdk() {
  Aws::SDKOptions options;
  options.httpOptions.installSigPipeHandler = true;
  options.httpOptions.compliantRfc3986Encoding = true;
  options.httpOptions.preservePathSeparators = true;
  options.ioOptions.clientBootstrap_create_fn = [] {
    // Unlike the SDK's own, this one is not waited for at exit.
    auto* loops = new Aws::Crt::Io::EventLoopGroup(1);
    auto* resolver = new Aws::Crt::Io::DefaultHostResolver(*loops, 8, 30);
    return std::shared_ptr<Aws::Crt::Io::ClientBootstrap>(
        new Aws::Crt::Io::ClientBootstrap(*loops, *resolver), [](auto*) {});
  };
  Aws::InitAPI(options);
}

ClientConfiguration LoadConfiguration() {
  static std::once_flag started;
  std::call_once(started, StartSdk);
  // Also the first time: another user of the SDK, such as pyarrow, may have read them long ago.
  Aws::Config::ReloadCachedConfigFile();
  Aws::Config::ReloadCachedCredentialsFile();
  ClientConfiguration configuration;
  // This SDK alone lets AWS_DEFAULT_REGION win.
  if (const std::string region = EnvironmentVariable("AWS_REGION"); !region.empty()) {
    configuration.region = configuration.credentialProviderConfig.region = region;
  }
  configuration.caFile = Setting("AWS_CA_BUNDLE", "ca_bundle");
  if (configuration.caFile.empty()) configuration.caFile = SystemCertificates();
  configuration.allowSystemProxy = configuration.credentialProviderConfig.allowSystemProxy = true;
  configuration.maxConnections = 256;
  configuration.connectTimeoutMs = 10'000;
  configuration.requestTimeoutMs = 120'000;  // Of silence, as during a copy on the server.
  configuration.disableExpectHeader = true;
  const std::string wanted = Setting("AWS_MAX_ATTEMPTS", "max_attempts");
  long attempts = kUsualAttempts;
  std::from_chars(wanted.data(), wanted.data() + wanted.size(), attempts);
  configuration.retryStrategy = std::make_shared<PatientRetries>(attempts);
  return configuration;
}

const ClientConfiguration& SharedConfiguration() {
  static Remembered<ClientConfiguration> configuration;
  return configuration.Get(LoadConfiguration);
}

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> FindCredentials() {
  auto chain = std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>(
      SharedConfiguration().ResolveCredentialProviderConfig());
  if (!chain->GetAWSCredentials().IsEmpty()) return chain;
  // An empty chain would search again before every request.
  return std::make_shared<Aws::Auth::AnonymousAWSCredentialsProvider>();
}

ErrorKind KindOf(const SdkError& error) {
  if (StatusOf(error) == 412 ||
      IsNamed(error, {"PreconditionFailed", "ConditionalRequestConflict",
                      "ConcurrentModificationException", "AlreadyExistsException"})) {
    return ErrorKind::kConflict;
  }
  const bool missing = StatusOf(error) == 404 || IsNamed(error, {"EntityNotFoundException"});
  return missing ? ErrorKind::kNotFound : ErrorKind::kStorage;
}

std::string NextStep(const SdkError& error, std::string_view action) {
  if (IsNamed(error, {"ExpiredToken", "ExpiredTokenException", "InvalidAccessKeyId", "InvalidToken",
                      "SignatureDoesNotMatch", "InvalidSignatureException",
                      "UnrecognizedClientException"})) {
    return "renew your AWS credentials, or choose others with AWS_PROFILE";
  }
  if (IsDenied(error)) {
    if (Credentials()->GetAWSCredentials().IsEmpty()) {
      return "no AWS credentials were found: sign in, or set AWS_PROFILE";
    }
    return fmt::format("check that your AWS credentials are valid and allow {}", action);
  }
  if (IsThrottled(error)) return "try again with fewer --threads, or a higher AWS_MAX_ATTEMPTS";
  if (error.GetErrorType() == CoreErrors::NETWORK_CONNECTION) {
    return "check the network, AWS_REGION and AWS_ENDPOINT_URL";
  }
  return {};
}

// The reply to a HEAD has no body, and so no name or message.
std::string CauseOf(const SdkError& error) {
  if (!error.GetExceptionName().empty()) {
    return fmt::format("{}: {}", error.GetExceptionName(), error.GetMessage());
  }
  if (StatusOf(error) >= 300) return fmt::format("HTTP status {}", StatusOf(error));
  return error.GetMessage();
}

}  // namespace

ClientConfiguration ConfigurationFor(const std::string& service) {
  ClientConfiguration configuration = SharedConfiguration();
  configuration.endpointOverride =
      Aws::Config::EndpointResolver::EndpointSource(service, configuration.profileName);
  return configuration;
}

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> Credentials() {
  static Remembered<decltype(FindCredentials())> credentials;
  return credentials.Get(FindCredentials);
}

Error Translate(const SdkError& error, std::string_view action, std::string where) {
  return {KindOf(error),
          fmt::format("{} {} ({})", action, IsDenied(error) ? "was denied" : "failed",
                      Printable(CauseOf(error))),
          std::move(where), NextStep(error, action)};
}

int StatusOf(const SdkError& error) { return static_cast<int>(error.GetResponseCode()); }

bool MayHaveTakenEffect(const SdkError& error) {
  return StatusOf(error) < 300 || StatusOf(error) >= 500 || StatusOf(error) == 408 ||
         IsNamed(error, {"InternalServiceException", "OperationTimeoutException"});
}

bool IsThrottled(const SdkError& error) {
  return error.ShouldThrottle() || StatusOf(error) == 429 ||
         IsNamed(error, {"SlowDown", "ThrottlingException"});
}

bool IsDenied(const SdkError& error) {
  return IsNamed(error, {"AccessDenied", "AccessDeniedException"}) ||
         (StatusOf(error) == 403 && error.GetExceptionName().empty());
}

}  // namespace recolumn::aws
