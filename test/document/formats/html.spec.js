const assert = require('node:assert/strict');
const { htmlText, isHtml } = require('../../../dist/lib/document/formats/html');

describe('An HTML page', () => {
  it('is told from XML, JSON and prose', () => {
    for (const page of ['<!DOCTYPE html><p>x', '<HTML>x', '<h1>No</h1>', '<?xml version="1.0"?>\n<html>']) {
      assert.ok(isHtml(page), page);
    }
    for (const other of ['<error>No</error>', '<!-- x --><fault/>', '<title>x</title>', '{"a":"<p>"}', 'a <p> b']) {
      assert.ok(!isHtml(other), other);
    }
  });

  it('gives the words that a browser shows', () => {
    const page = `<title>502</title><style>p > b {}</style><script>"<p>"</script><!-- <p>x -->
      <h1>502</h1><p>M&uuml;<b>ller</b> &amp;\n S&#246;hne &lt;b&gt; 1 < 2 &unknown; &#x110000; ?a&copy=1&nbsp;&Scaron;koda<br>Later<a href="`;
    assert.equal(htmlText(page), '502 – Müller & Söhne <b> 1 < 2 &unknown; \ufffd ?a&copy=1 Škoda – Later');
  });
});
