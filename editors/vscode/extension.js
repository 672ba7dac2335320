// Starts `scn lsp`, which does all the work but the colours.

import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

/** The kinds of files that scenarios usually read. */
const files = workspace.createFileSystemWatcher("**/*.{scn,txt,csv,tsv,map,scen,lay,asc}");

/** @returns {Promise<void>} */
async function start() {
  const command = workspace.getConfiguration("scn").get("path", "scn");
  const options = { documentSelector: [{ language: "scn" }], synchronize: { fileEvents: files } };
  client = new LanguageClient("scn", "scn", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    client = undefined;
    window.showErrorMessage("scn could not be started. Install it, or put its full path into the setting scn.path.");
  }
}

/**
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
export async function activate(context) {
  const settings = workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("scn.path")) {
      await deactivate();
      await start();
    }
  });
  context.subscriptions.push(files, settings);
  await start();
}

/** @returns {Promise<void>} */
export async function deactivate() {
  await client?.stop();
}
