// What every AWS client shares. The first call here starts the SDK, so a local run never does.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace Aws::Auth {
class AWSCredentialsProvider;
}
namespace Aws::Client {
struct ClientConfiguration;
enum class CoreErrors;
template <typename Kind>
class AWSError;
}  // namespace Aws::Client

namespace recolumn::aws {

/// A service's own errors convert to this.
using SdkError = Aws::Client::AWSError<Aws::Client::CoreErrors>;

/// The region, profile and endpoint that AWS's usual variables and files give for `service`, such
/// as "S3" or "Glue". `endpointOverride` is empty unless the user chose an endpoint. Throttling and
/// passing faults are retried, so a write whose reply was lost may reach the service twice.
Aws::Client::ClientConfiguration ConfigurationFor(const std::string& service);

/// The SDK's usual chain, or anonymous access if that finds nothing.
std::shared_ptr<Aws::Auth::AWSCredentialsProvider> Credentials();

/// kNotFound for a missing object or catalog entry, kConflict for a failed condition, and otherwise
/// kStorage. `action` is the call's name in IAM, such as "s3:GetObject".
Error Translate(const SdkError& error, std::string_view action, std::string where);

/// The HTTP status, or a number below 100 if no reply came.
int StatusOf(const SdkError& error);

/// Whether the service may have carried out the request in spite of the error.
bool MayHaveTakenEffect(const SdkError& error);

bool IsDenied(const SdkError& error);
bool IsThrottled(const SdkError& error);

}  // namespace recolumn::aws
