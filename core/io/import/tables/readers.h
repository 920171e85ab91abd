#pragma once

#include "core/io/import/tables/table.h"

// A reader per format. Each throws InputError, naming the file and the cause. Files come already decompressed.
namespace hebb {

/// CSV, TSV, whitespace-separated text and Orange's .tab.
[[nodiscard]] Table readDelimited(const File& source, const ReadRequest& request);
[[nodiscard]] Table readXlsx(const File& file, const ReadRequest& request);
[[nodiscard]] Table readXls(const File& file, const ReadRequest& request);
[[nodiscard]] bool isOds(const File& file);
[[nodiscard]] Table readOds(const File& file, const ReadRequest& request);
[[nodiscard]] bool looksLikeJson(const File& file);
[[nodiscard]] Table readJson(const File& file, const ReadRequest& request);
[[nodiscard]] bool looksLikeArff(const File& file);
[[nodiscard]] Table readArff(const File& file, const ReadRequest& request);
[[nodiscard]] bool looksLikeLibsvm(const File& file);
[[nodiscard]] Table readLibsvm(const File& source, const ReadRequest& request);

[[nodiscard]] Table readMat(const File& file, const ReadRequest& request);
/// Whether it is a .npy or an IDX file: one array.
[[nodiscard]] bool isArrayFile(const File& file);
struct ArrayFiles {
    std::vector<File> files;
    std::map<std::string, std::string> unreadable; ///< Other arrays by name, with why each cannot be read.
};
/// Such files, as the inputs, labels and test split of one data set.
[[nodiscard]] Table readArrayFiles(const std::string& source, const ArrayFiles& found, const ReadRequest& request);
[[nodiscard]] bool isHdf5(const File& file);
[[nodiscard]] ArrayFiles unpackHdf5(const File& file, const Control& control);

[[nodiscard]] bool isCifarBatch(const File& file);
/// Reads the batches among the files, and the names of the classes if they are there too.
[[nodiscard]] Table readCifar(const std::string& source, const std::vector<File>& files, const ReadRequest& request);

[[nodiscard]] bool isImageFile(const File& file);
/// Reads the images among the files, and lists the others in the notes.
[[nodiscard]] Table readImages(const std::string& source, const std::vector<File>& files, const ReadRequest& request);

} // namespace hebb
