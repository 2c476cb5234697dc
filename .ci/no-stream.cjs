// Stands in for Node's "stream" in sax, whose streaming parser is not used.
module.exports = {};
