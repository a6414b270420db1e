#include "catalog/glue/client.h"

#include <aws/core/AmazonSerializableWebServiceRequest.h>
#include <aws/core/auth/signer/AWSAuthV4Signer.h>
#include <aws/core/client/AWSErrorMarshaller.h>
#include <aws/core/client/AWSJsonClient.h>
#include <aws/core/client/ClientConfiguration.h>
#include <aws/core/client/RetryStrategy.h>
#include <aws/core/http/HttpResponse.h>
#include <aws/core/utils/Outcome.h>
#include <aws/core/utils/json/JsonSerializer.h>
#include <fmt/format.h>

#include <sstream>

#include "storage/aws.h"

namespace recolumn::glue {
namespace {

using aws::IsThrottled;
using aws::SdkError;
using aws::StatusOf;
using Aws::Client::ClientConfiguration;

class Request final : public Aws::AmazonSerializableWebServiceRequest {
 public:
  Request(const std::string& operation, const std::string& body)
      : operation_(operation), body_(body) {}

  const char* GetServiceRequestName() const override { return operation_.c_str(); }
  Aws::String SerializePayload() const override { return body_; }
  Aws::Http::HeaderValueCollection GetHeaders() const override {
    return {{"content-type", Aws::AMZN_JSON_CONTENT_TYPE_1_1},
            {"x-amz-target", "AWSGlue." + operation_}};
  }

 private:
  const std::string& operation_;
  const std::string& body_;
};

// What a write was made from goes stale while it waits, so it waits only for moments, and only if
// it was surely not carried out.
class BriefRetries final : public Aws::Client::RetryStrategy {
 public:
  bool ShouldRetry(const SdkError& error, long retries) const override {
    return retries < 3 && IsThrottled(error);
  }
  long CalculateDelayBeforeNextRetry(const SdkError& /*error*/, long retries) const override {
    return 25L << retries;
  }
};

std::string EndpointOf(const ClientConfiguration& configuration) {
  const std::string& chosen = configuration.endpointOverride;
  if (!chosen.empty()) return chosen.contains("://") ? chosen : "https://" + chosen;
  return fmt::format("https://glue{}.{}.amazonaws.com{}", configuration.useFIPS ? "-fips" : "",
                     configuration.region, configuration.region.starts_with("cn-") ? ".cn" : "");
}

Error WriteError(const SdkError& sdk_error, const std::string& operation) {
  Error error = aws::Translate(sdk_error, "glue:" + operation, "");
  if (sdk_error.ShouldRetry() || IsThrottled(sdk_error) || aws::MayHaveTakenEffect(sdk_error)) {
    error.kind = ErrorKind::kConflict;
  }
  return error;
}

bool IsUnknownOperation(const SdkError& error) {
  const std::string& name = error.GetExceptionName();
  return name == "UnknownOperationException" || name == "InvalidAction" || StatusOf(error) == 501 ||
         (name.empty() && StatusOf(error) == 500);
}

}  // namespace

class Client::Sender final : public Aws::Client::AWSJsonClient {
 public:
  explicit Sender(const ClientConfiguration& configuration)
      : AWSJsonClient(configuration,
                      std::make_shared<Aws::Client::AWSAuthV4Signer>(aws::Credentials(), "glue",
                                                                     configuration.region),
                      std::make_shared<Aws::Client::JsonErrorMarshaller>()),
        endpoint_(EndpointOf(configuration)) {
    SetServiceClientName("Glue");
  }

  std::expected<std::string, SdkError> Send(const std::string& operation,
                                            const std::string& body) const {
    const auto outcome =
        AttemptExhaustively(endpoint_, Request(operation, body), Aws::Http::HttpMethod::HTTP_POST,
                            Aws::Auth::SIGV4_SIGNER);
    if (!outcome.IsSuccess()) return std::unexpected(outcome.GetError());
    std::ostringstream reply;
    reply << outcome.GetResult()->GetResponseBody().rdbuf();
    return reply.view().empty() ? "{}" : std::move(reply).str();
  }

 private:
  Aws::Http::URI endpoint_;
};

Client::Client() {
  ClientConfiguration configuration = aws::ConfigurationFor("Glue");
  patient_ = std::make_unique<Sender>(configuration);
  configuration.retryStrategy = std::make_shared<BriefRetries>();
  brief_ = std::make_unique<Sender>(configuration);
}

Client::~Client() = default;

Result<std::string> Client::Read(const std::string& operation, const std::string& request) {
  return patient_->Send(operation, request).transform_error([&](const SdkError& sdk_error) {
    Error error = aws::Translate(sdk_error, "glue:" + operation, "");
    // A server that is not Glue may answer 404 to everything.
    if (sdk_error.GetExceptionName() != "EntityNotFoundException") error.kind = ErrorKind::kStorage;
    return error;
  });
}

Result<std::string> Client::Write(const std::string& operation, const std::string& request) {
  return brief_->Send(operation, request).transform_error([&](const SdkError& sdk_error) {
    return WriteError(sdk_error, operation);
  });
}

Result<std::string> Client::CallIfKnown(const std::string& operation, const std::string& request) {
  return brief_->Send(operation, request).transform_error([&](const SdkError& sdk_error) {
    Error error = WriteError(sdk_error, operation);
    if (IsUnknownOperation(sdk_error)) error.kind = ErrorKind::kNotFound;
    return error;
  });
}

}  // namespace recolumn::glue
