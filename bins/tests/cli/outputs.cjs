// node outputs.cjs CHECK FILE: has other people's tools read what testsift wrote.
const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');

const checks = {
  sarif(text) {
    const Ajv = require('ajv');
    const ajv = new Ajv({ schemaId: 'auto', format: 'full' });
    ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
    const validate = ajv.compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));
    const log = JSON.parse(text);
    assert.ok(validate(log), ajv.errorsText(validate.errors));

    const { artifactLocation } = log.runs[0].results[0].locations[0].physicalLocation;
    const file = new URL(artifactLocation.uri, log.runs[0].originalUriBaseIds[artifactLocation.uriBaseId].uri);
    assert.equal(readFileSync(file, 'utf8').trim(), process.env.HOSTILE);

    artifactLocation.uri = 'not a URI';
    assert.ok(!validate(log));
  },

  markdown(text) {
    const markdown = require('markdown-it')({ html: true, linkify: true });
    const html = markdown.render(text);
    assert.ok(html.includes(`<code>${markdown.utils.escapeHtml(process.env.HOSTILE)}</code></td>`), html);
    assert.doesNotMatch(html.replace(/<code[^>]*>[^<]*<\/code>/g, ''), /script|img|href|error|`/);
    assert.equal(html.match(/<details>/g).length, html.match(/<\/details>/g).length);
  },
};

checks[process.argv[2]](readFileSync(process.argv[3], 'utf8'));
