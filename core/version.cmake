# Writes the source that defines core/base/version.h, so that a new version or fingerprint compiles one small file.
foreach(file ${files})
    file(SHA256 ${file} hash)
    string(APPEND build ${hash})
endforeach()
string(SHA256 fingerprint "${build}")
file(WRITE ${output} "#include \"core/base/version.h\"
std::string hebb::programVersion() { return \"${version}\"; }
std::string hebb::buildFingerprint() { return \"${fingerprint}\"; }
")
