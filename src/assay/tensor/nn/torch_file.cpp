#include "assay/tensor/nn/torch_file.h"

#include <caffe2/serialize/inline_container.h>

#include <cstring>
#include <functional>
#include <stdexcept>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/tensor/nn/pickle.h"

namespace assay {
namespace {

using Kind = Pickled::Kind;
using Tensors = std::map<std::string, StoredTensor>;

void require_intact(bool condition) {
  if (!condition) throw std::out_of_range("torch file");
}

std::string_view last_name(const Pickled& name) {
  return name.text.substr(name.text.find('\n') + 1);
}

bool is_call_of(const Pickled& value, std::string_view function) {
  return value.kind == Kind::call && last_name(*value.items.at(0)) == function;
}

std::vector<std::int64_t> sizes_in(const Pickled& list) {
  std::vector<std::int64_t> sizes;
  for (const Pickled* item : list.items) {
    require_intact(item->kind == Kind::integer && item->integer >= 0);
    sizes.push_back(item->integer);
  }
  return sizes;
}

// A view of a storage.
struct View {
  std::string storage;
  at::ScalarType type;
  std::int64_t offset;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;

  // From its first element to its last.
  std::string_view bytes_within(std::string_view bytes) const {
    const auto width = static_cast<std::int64_t>(at::elementSize(type));
    const std::int64_t stored = std::ssize(bytes) / width;
    require_intact(shape.size() == strides.size() && offset >= 0 && offset <= stored);
    if (std::ranges::count(shape, 0) > 0) return bytes.substr(0, 0);
    std::int64_t count = 1;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      std::int64_t reach = 0;
      require_intact(!__builtin_mul_overflow(shape[i] - 1, strides[i], &reach) && reach <= stored);
      count += reach;
    }
    require_intact(count <= stored - offset);
    return bytes.substr(offset * width, count * width);
  }
};

View view_of(const std::filesystem::path& path, std::string_view name, const Pickled* value) {
  static const std::map<std::string_view, at::ScalarType> types = {
      {"FloatStorage", at::kFloat},       {"HalfStorage", at::kHalf},
      {"BFloat16Storage", at::kBFloat16}, {"DoubleStorage", at::kDouble},
      {"LongStorage", at::kLong},         {"IntStorage", at::kInt},
      {"ShortStorage", at::kShort},       {"CharStorage", at::kChar},
      {"ByteStorage", at::kByte},         {"BoolStorage", at::kBool}};
  if (is_call_of(*value, "_rebuild_parameter")) value = value->items.at(1)->items.at(0);
  if (!is_call_of(*value, "_rebuild_tensor_v2")) {
    throw Error(
        "{}: \"{}\" is not a plain tensor, and assay runs nothing from a weights file; choose a "
        "model that save_pretrained() wrote",
        path.string(), printable(name));
  }
  const auto& arguments = value->items.at(1)->items;
  const auto& storage = arguments.at(0)->items.at(0)->items;
  return {std::string(storage.at(2)->text), types.at(last_name(*storage.at(1))),
          arguments.at(1)->integer, sizes_in(*arguments.at(2)), sizes_in(*arguments.at(3))};
}

std::map<std::string, View> views_in(const std::filesystem::path& path, const Pickled& root) {
  const bool is_ordered = is_call_of(root, "OrderedDict");
  if (!is_ordered && root.kind != Kind::dictionary) {
    throw Error(
        "{} holds no named tensors, and assay runs nothing from a weights file; choose a model "
        "that save_pretrained() wrote",
        path.string());
  }
  std::map<std::string, View> views;
  for (std::size_t i = is_ordered ? 2 : 0; i < root.items.size(); i += 2) {
    const std::string_view name = root.items[i]->text;
    views.emplace(name, view_of(path, name, root.items.at(i + 1)));
  }
  return views;
}

Tensors locate(const std::shared_ptr<const MappedFile>& file,
               const std::map<std::string, View>& views,
               const std::function<std::string_view(const std::string&)>& storage_of) {
  Tensors tensors;
  for (const auto& [name, view] : views) {
    tensors.emplace(name, StoredTensor(file, view.bytes_within(storage_of(view.storage)), view.type,
                                       view.shape, view.strides));
  }
  return tensors;
}

// Its members are not compressed, so each is a part of the file.
Tensors read_zip(const std::filesystem::path& path, const std::shared_ptr<const MappedFile>& file) {
  caffe2::serialize::PyTorchStreamReader zip(path.string());
  const auto member = [&](const std::string& name) {
    const std::size_t size = zip.getRecordSize(name);
    const std::string_view bytes = file->bytes().substr(zip.getRecordOffset(name), size);
    require_intact(bytes.size() == size);
    return bytes;
  };
  require_intact(!zip.hasRecord("byteorder") || member("byteorder") == "little");
  PickleReader reader(member("data.pkl"));
  return locate(file, views_in(path, reader.next()),
                [&](const std::string& key) { return member("data/" + key); });
}

// Three pickles about the writer, the tensors, the storages' keys, and then each storage.
Tensors read_stream(const std::filesystem::path& path,
                    const std::shared_ptr<const MappedFile>& file) {
  PickleReader reader(file->bytes());
  reader.next();
  require_intact(reader.next().integer == 1001);
  reader.next();
  const std::map<std::string, View> views = views_in(path, reader.next());
  std::map<std::string_view, std::size_t> widths;
  for (const auto& [name, view] : views) widths[view.storage] = at::elementSize(view.type);
  const Pickled& keys = reader.next();
  std::string_view rest = reader.rest();
  std::map<std::string_view, std::string_view> storages;
  for (const Pickled* key : keys.items) {
    std::uint64_t count = 0;
    const std::string_view data = rest.substr(sizeof count);
    std::memcpy(&count, rest.begin(), sizeof count);
    require_intact(count <= data.size());
    storages[key->text] = data.substr(0, count * widths.at(key->text));
    rest = data.substr(count * widths.at(key->text));
  }
  return locate(file, views, [&](const std::string& key) { return storages.at(key); });
}

Error damaged(const std::filesystem::path& path) {
  return Error("{} is damaged, or PyTorch did not write it; delete it and download the model again",
               path.string());
}

}  // namespace

std::map<std::string, StoredTensor> open_torch_file(const std::filesystem::path& path) {
  const auto file = map_weights(path);
  try {
    return file->bytes().starts_with("PK") ? read_zip(path, file) : read_stream(path, file);
  } catch (const std::out_of_range&) {
    throw damaged(path);
  } catch (const c10::Error&) {
    throw damaged(path);
  }
}

}  // namespace assay
