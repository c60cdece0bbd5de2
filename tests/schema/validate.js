// Validates a file against mutation-testing-report-schema. Usage: node validate.js FILE
import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import schema from "mutation-testing-report-schema/mutation-testing-report-schema.json" with { type: "json" };

const validateReport = new Ajv({ allErrors: true, strict: false, validateFormats: false }).compile(schema);
if (!validateReport(JSON.parse(readFileSync(process.argv[2], "utf8")))) {
    console.error(validateReport.errors);
    process.exitCode = 1;
}
