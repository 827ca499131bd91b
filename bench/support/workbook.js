// Minimal xlsx writer, fast enough to write a million rows in a few seconds.
import { zipSync } from "fflate";

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = "application/vnd.openxmlformats";

function serialiseRelationship(type, target) {
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="r1" Type="${RELATIONS}/${type}" Target="${target}"/></Relationships>`;
}

function serialiseCell(value, cellReference) {
  return Number.isNaN(Number(value)) ? `<c r="${cellReference}" t="inlineStr"><is><t>${value}</t></is></c>` : `<c r="${cellReference}"><v>${value}</v></c>`;
}

function serialiseRow(cells, index) {
  return `<row r="${index + 1}">${cells.map((value, column) => serialiseCell(value, String.fromCharCode(65 + column) + (index + 1))).join("")}</row>`;
}

/** @param {Iterable<(string | number)[]>} rows of up to 26 cells, whose text needs no escaping */
export function buildWorkbook(rows) {
  const parts = {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
      <Default Extension="rels" ContentType="${TYPE}-package.relationships+xml"/>
      <Override PartName="/xl/workbook.xml" ContentType="${TYPE}-officedocument.spreadsheetml.sheet.main+xml"/>
      <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}-officedocument.spreadsheetml.worksheet+xml"/></Types>`,
    "_rels/.rels": serialiseRelationship("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": serialiseRelationship("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets><sheet name="Data" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/worksheets/sheet1.xml": `<worksheet ${MAIN}><sheetData>${Array.from(rows, serialiseRow).join("")}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)])), { level: 1 });
}
