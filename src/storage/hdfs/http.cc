#include "storage/hdfs/http.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <cctype>

#include "storage/environment.h"

namespace recolumn::http {
namespace {

constexpr long kConnectSeconds = 10;
constexpr long kSilentSeconds = 120;

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

Handle NewHandle() {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  return {curl_easy_init(), curl_easy_cleanup};
}

size_t Receive(char* bytes, size_t /*one*/, size_t count, void* body) {
  static_cast<std::string*>(body)->append(bytes, count);
  return count;
}

void Prepare(CURL* handle, const std::string& url, std::string& body) {
  curl_easy_reset(handle);
  curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  // Like Hadoop's own clients, this goes to the cluster directly whatever http_proxy says.
  curl_easy_setopt(handle, CURLOPT_PROXY, "");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, kSilentSeconds);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, Receive);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &body);
  std::string bundle = EnvironmentVariable("CURL_CA_BUNDLE");
  if (bundle.empty() && url.starts_with("https")) bundle = SystemCertificates();
  if (!bundle.empty()) curl_easy_setopt(handle, CURLOPT_CAINFO, bundle.c_str());
}

Result<Reply> ReplyOf(CURL* handle, CURLcode code, std::string body) {
  if (code != CURLE_OK) return Fail(ErrorKind::kStorage, curl_easy_strerror(code));
  long status = 0;
  char* location = nullptr;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(handle, CURLINFO_REDIRECT_URL, &location);
  return Reply{static_cast<int>(status), std::move(body), location == nullptr ? "" : location};
}

// The transfer runs only within Append and Finish, and is paused between them.
class PausingUpload final : public Upload {
 public:
  explicit PausingUpload(const std::string& url) {
    CURL* handle = handle_.get();
    Prepare(handle, url, body_);
    curl_easy_setopt(handle, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(handle, CURLOPT_UPLOAD_BUFFERSIZE, 512L << 10);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers_.get());
    curl_easy_setopt(handle, CURLOPT_READFUNCTION, Supply);
    curl_easy_setopt(handle, CURLOPT_READDATA, this);
    curl_multi_add_handle(driver_.get(), handle);
  }
  ~PausingUpload() override { curl_multi_remove_handle(driver_.get(), handle_.get()); }

  bool Append(std::string_view bytes) override {
    waiting_ = bytes;
    Drive();
    waiting_ = {};
    return !ended_;
  }

  Result<Reply> Finish() override {
    finishing_ = true;
    Drive();
    auto reply = ReplyOf(handle_.get(), *ended_, std::move(body_));
    if (reply && reply->status < 300 && !supplied_all_) {
      return Fail(ErrorKind::kStorage, "the server answered before it had the whole file");
    }
    return reply;
  }

 private:
  static size_t Supply(char* out, size_t /*one*/, size_t room, void* self) {
    auto& upload = *static_cast<PausingUpload*>(self);
    if (upload.waiting_.empty()) {
      upload.supplied_all_ = upload.finishing_;
      return upload.finishing_ ? 0 : CURL_READFUNC_PAUSE;
    }
    const size_t count = upload.waiting_.copy(out, room);
    upload.waiting_.remove_prefix(count);
    return count;
  }

  void Drive() {
    if (!ended_) curl_easy_pause(handle_.get(), CURLPAUSE_CONT);
    while (!ended_) {
      int count = 0;
      if (curl_multi_perform(driver_.get(), &count) != CURLM_OK) {
        ended_ = CURLE_SEND_ERROR;
      } else if (const CURLMsg* done = curl_multi_info_read(driver_.get(), &count)) {
        ended_ = done->data.result;
      } else if (waiting_.empty() && !finishing_) {
        return;
      } else {
        curl_multi_poll(driver_.get(), nullptr, 0, 1000, nullptr);
      }
    }
  }

  Handle handle_ = NewHandle();
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> driver_{curl_multi_init(),
                                                                curl_multi_cleanup};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{
      curl_slist_append(nullptr, "Content-Type: application/octet-stream"), curl_slist_free_all};
  std::string body_;
  std::string_view waiting_;
  bool finishing_ = false;
  bool supplied_all_ = false;
  std::optional<CURLcode> ended_;
};

}  // namespace

Result<Reply> Send(const char* method, const std::string& url) {
  thread_local const Handle handle = NewHandle();
  std::string body;
  Prepare(handle.get(), url, body);
  curl_easy_setopt(handle.get(), CURLOPT_CUSTOMREQUEST, method);
  const CURLcode code = curl_easy_perform(handle.get());
  return ReplyOf(handle.get(), code, std::move(body));
}

std::unique_ptr<Upload> Upload::To(const std::string& url) {
  return std::make_unique<PausingUpload>(url);
}

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text) {
    const bool stays = c < 128 && (std::isalnum(c) != 0 || std::string_view("-._~/").contains(c));
    escaped += stays ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return escaped;
}

}  // namespace recolumn::http
