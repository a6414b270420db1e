// TraitsOf of merge.h.
#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/text.h"
#include "format/orc/fields.h"
#include "format/orc/merge.h"
#include "format/orc/orc_file.h"
#include "format/orc/stripe.h"

namespace recolumn::orc_format {
namespace {

bool HasUnion(const Type& type) {
  return type.kind == TypeKind::kUnion ||
         std::ranges::any_of(type.children, HasUnion, &Field::type);
}

// With its attributes, which the library's own text leaves out.
std::string TextOf(const orc::Type& type) {
  std::string text = type.toString();
  for (const std::string& key : type.getAttributeKeys()) text += key + type.getAttributeValue(key);
  for (uint64_t i = 0; i < type.getSubtypeCount(); ++i) text += TextOf(*type.getSubtype(i));
  return text;
}

Result<MergeTraits> Read(const OrcFile& file, FileReader& source) {
  const orc::Reader& reader = *file.reader;
  const orc::Type& root = reader.getType();
  const auto is_unscaled = [](const orc::Type* leaf) {
    return leaf->getKind() == orc::DECIMAL && leaf->getPrecision() == 0;
  };
  const auto form = std::make_shared<MergeForm>();
  form->family = HexDigest(fmt::format(
      "{} {} {} {} {} {} {} {}", file.tail.compression.codec, file.tail.compression.block_size,
      reader.getRowIndexStride(), reader.getFormatVersion().toString(), reader.getWriterIdValue(),
      static_cast<int>(reader.getWriterVersion()), reader.getSoftwareVersion(),
      file.tail.footer.Number(footer::kCalendar)));
  MergeTraits traits{
      .form = form,
      // The file's statistics are made of its stripes'.
      .can_copy = reader.getNumberOfStripeStatistics() == reader.getNumberOfStripes(),
      .can_encode = !HasUnion(file.schema) && std::ranges::none_of(file.leaves, is_unscaled) &&
                    reader.getFormatVersion() != orc::FileVersion::UNSTABLE_PRE_2_0() &&
                    reader.getCompression() != orc::CompressionKind_LZO};
  for (uint64_t i = 0; i < root.getSubtypeCount(); ++i) {
    form->columns.push_back(HexDigest(root.getFieldName(i) + TextOf(*root.getSubtype(i))));
    form->may_be_null.push_back(true);
  }
  const bool has_timestamps =
      std::ranges::contains(file.leaves, orc::TIMESTAMP, &orc::Type::getKind);
  RC_ASSIGN(const std::vector<Stripe> stripes, ListStripes(file.tail));
  for (const Stripe& listed : stripes) {
    traits.groups.push_back({listed.rows, LengthOf(listed)});
    if (!has_timestamps) continue;
    // Each stripe counts in its writer's zone, and libraries disagree on the history of zones.
    RC_ASSIGN(const Stripe stripe,
              ReadStripe(source, file.tail, listed, root.getMaximumColumnId() + 1));
    traits.can_encode &=
        stripe.footer.Has(stripe_footer::kZone) && IsUtc(stripe.footer.Bytes(stripe_footer::kZone));
  }
  return traits;
}
}  // namespace

Result<MergeTraits> TraitsOf(FileReader& file) {
  return WithOrcFile(file, [&](const OrcFile& opened) { return Read(opened, file); });
}

}  // namespace recolumn::orc_format
