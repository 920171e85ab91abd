#include "tests/core/io/format_fixtures.h"
#include "tests/fuzz/bundle.h"

#include <filesystem>
#include <fstream>

// Writes the fuzzers' first inputs into FOLDER/READER/.
namespace {

using namespace hebb;
using namespace hebb::fixtures;

void writeSeeds(const std::filesystem::path& folder, const std::vector<std::string>& seeds) {
    std::filesystem::create_directories(folder);
    for (std::size_t k = 0; k < seeds.size(); ++k)
        std::ofstream(folder / concat("seed", k), std::ios::binary) << seeds[k];
}

void writeTextSeeds(const std::filesystem::path& top, const std::string& csv) {
    std::string orange = "a\tb\tc\nc\tx y\ts\n\tclass\tmeta\n1\tx\tone\n2\ty\ttwo\n";
    orange.append(-orange.size() % 4, '\n');
    writeSeeds(
        top / "delimited",
        {csv, orange,
         "\xef\xbb\xbfsep=;\r\nTitle\r\n\r\nx;y;z\r\nm;kg;\r\n1.234,5;(2);\"a\"\"\nb\"\r\n3,5;7 kg;c\r\nTotal;9;\r\n",
         "# x y z\n1 2\t+1\n# no\n3 4 -1\n5 ? 007\n", "d|v\n31/01/2024 10:00 PM|$5\n1 Feb 24|45%\n",
         std::string("\xff\xfe"
                     "1\0,\0002\0\n\0",
                     10)});
    writeSeeds(
        top / "arff",
        {"% c\n@relation r\n@attribute 'a b' numeric\n@attribute d date \"yyyy-MM-dd'T'HH:mm\"\n@attribute s string\n"
         "@attribute c {x,'y\\'z'}\n@data\n1,2020-01-02T03:04,'t',x\n?,?,u,'y\\'z',{2}\n{0 3,3 x}\n{}\n"});
    writeSeeds(top / "json",
               {R"([{"a":1,"b":{"c":"x\u00e9","d":[1,2]},"y":true},{"a":NaN,"b":null,"y":false}])",
                "{\"a\":\"2024-01-05\",\"y\":1}\n{\"a\":\"007\",\"y\":2.5}\n",
                R"({"a":{"0":1,"1":2},"y":{"0":"p","1":"q"}})", R"({"columns":["a","y"],"data":[[1,2],[3,4]]})",
                R"({"n":2,"r":{"rows":[["a","y"],[1,2],[3,4]]}})", R"({"a":[[1,2],[3,4]],"y":[0,1]})"});
    writeSeeds(top / "libsvm", {"+1 1:0.5 3:2\n-1 qid:3 2:1e3 # c\n1,2 0:1\n 4:1\n", "1.5 1:1\n2.5 2:2\n"});
}

} // namespace

int main(int count, char** arguments) {
    if (count != 2)
        return 2;
    const std::filesystem::path top = arguments[1];
    const std::string csv =
        "id,when,size,kind,class\n1,2024-01-05,\"1,200\",a,yes\n2,2024-02-15,NA,b,no\n3,2024-03-25,5.5,a,yes\n";
    writeTextSeeds(top, csv);

    const std::string cells = "<row r='9'><c r='A9' t='s'><v>0</v></c><c s='1'><v>45000</v></c><c t='b'><v>1</v></c><c "
                              "t='e'><v>#N/A</v></c><c><f>1</f></c></row>";
    const auto workbook =
        workbookParts({{"notes", sheetRows("hello")}, {"data", sheetRows("a,b,c\n1,2,x\n3,4,y") + cells}},
                      "<si><r><t>r</t></r><rPh><t>p</t></rPh></si>");
    writeSeeds(top / "xlsx", {bundled(workbook)});
    writeSeeds(top / "xls", {xlsOf(csv), xlsOf("a,b\n=1.5,=x\nTRUE,@45000.5\n", 40)});
    writeSeeds(top / "ods", {odsContent(odsRows("a,b,c\n1,2,x\n3,@2024-01-05,y") +
                                        "<table-row number-rows-repeated='3'><table-cell number-columns-repeated='2' "
                                        "number-rows-spanned='2' value-type='time' time-value='PT1H2M3S'/>"
                                        "<table-cell value-type='boolean' boolean-value='true'><annotation/><p>a<s "
                                        "c='2'/></p></table-cell></table-row>")});

    const MatrixD inputs = blobs(4, 3, 2);
    const MatrixD labels = MatrixD::Identity(4, 2);
    const std::vector<File> npz{{"X_train.npy", encodeNpy(inputs)},
                                {"y_train.npy", encodeNpy(labels)},
                                {"X_test.npy", encodeNpy(MatrixF(inputs.cast<float>()))},
                                {"y_test.npy", encodeNpy(labels)}};
    const MatrixU8 pixels = blobs(24, 8, 8).cast<std::uint8_t>();
    writeSeeds(top / "arrays", {bundled(npz),
                                bundled({{"x.npy", npy(">i2", "2, 2, 2", "abcdefghijklmnop", true)},
                                         {"y.npy", encodeNpy(std::vector<std::string>{"a", "b"})}}),
                                bundled({{"fea.npy", encodeNpy(pixels)}}),
                                bundled({{"train-images-idx3-ubyte", idx({2, 2, 2}, "abcdefgh")},
                                         {"train-labels-idx1-ubyte", idx({2}, "\1\2")},
                                         {"t10k-images-idx3-ubyte", idx({1, 2, 2}, "abcd")},
                                         {"t10k-labels-idx1-ubyte", idx({1}, "\1")}})});

    const std::string pgm = "P5 2 2 255\nabcd";
    const std::vector<File> folders{{"train/a/1.pgm", pgm},
                                    {"train/b/1.ppm", "P3 1 1 9 1 2 3\n"},
                                    {"test/a/2.png", image(3, 2, Qt::red)},
                                    {"README", "text"}};
    writeSeeds(top / "images",
               {bundled(folders), bundled({{"m-1-1.pgm", pgm}, {"m-1-2.pgm", pgm}, {"m-2-1.pgm", pgm}, {"m-2-2", pgm}}),
                bundled({{"data_batch_1.bin", cifarRecord(1, 2, 3, 4)},
                         {"test_batch.bin", cifarRecord(0, 2, 3, 4)},
                         {"batches.meta.txt", "a\nb\n"}})});
    writeSeeds(top / "archive", {gzipped(csv), writeZip(npz), writeZip(workbook), writeZip({{"d/t.csv", csv}}, false),
                                 tarred(folders), gzipped(tarred({{"t.csv.gz", gzipped(csv)}}))});

    std::vector<std::string> models;
    for (const char* name : {"/table.hbmodel", "/images.hbmodel"})
        models.push_back(bundled(readArchive(File::open(concat(SAVED_MODELS, name)))));
    writeSeeds(top / "model", models);

    std::filesystem::create_directories(top / "hdf5");
    writeHdf5(top / "hdf5/seed0", {{"data", inputs}});
    writeHdf5(top / "hdf5/seed1", {{"train/x", inputs}}, {"p", "q", "p", "q"});

    std::filesystem::create_directories(top / "mat");
    writeMat(top / "mat/seed0", {{"fea", inputs}, {"gnd", labels.col(0)}, {"testIdx", MatrixD::Ones(1, 1)}},
             MAT_FT_MAT5, MAT_COMPRESSION_NONE);
    writeMat(top / "mat/seed1",
             {{"traindata", inputs.transpose()}, {"testdata", inputs.transpose()}, {"trainlabel", labels}});
}
