import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createPublicKey, verify } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ensureTools } from "../../scripts/setup/tools.mjs";
import { startMock, XSPACE } from "../capture/support/mock-target.mjs";
import { program, runProxy } from "../capture/support/proxy.mjs";
import { tempDir } from "../support/temp.mjs";

const methods = { Profile: () => ({ xspace: XSPACE }) };
const folder = tempDir();
ensureTools("openssl");

function selfSigned(name) {
  const [key, certificate] = [join(folder, `${name}.key`), join(folder, `${name}.pem`)];
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${name}`.split(" ");
  const names = ["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"];
  execFileSync("openssl", [...request, ...names, "-keyout", key, "-out", certificate], {
    stdio: "pipe",
  });
  const keyPair = { private_key: readFileSync(key), cert_chain: readFileSync(certificate) };
  return { key, certificate, keyPair };
}

const [server, client] = [selfSigned("server"), selfSigned("client")];

/** One attempt, through a proxy that was given the address at start. */
async function captureFrom(t, address, options) {
  const proxy = await runProxy(t, ["--allow-target", address], options);
  const { hosts } = await proxy.capture({ targets: [address.split("?")[0]], attempts: 1 });
  return hosts[0];
}

test("every cleartext spelling reaches the server", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, methods)];
  for (const scheme of ["", "grpc://", "grpc+insecure:", "grpc+insecure://", "GRPC://"]) {
    const { hosts } = await proxy.capture({ targets: [scheme + mock.address] });
    assert.deepEqual([hosts[0].phase, hosts[0].target], ["saved", mock.address]);
  }
});

test("the port defaults to 8466, and nothing is read or dialled at start", async (t) => {
  const targets = ["localhost", "[::1]", "grpc+ssl:localhost?root_certificates=/absent"];
  const proxy = await runProxy(
    t,
    targets.map((target) => `--allow-target=${target}`),
  );
  const { allowedTargets } = await proxy.info();
  assert.deepEqual(allowedTargets, ["localhost:8466", "[::1]:8466", "grpc+ssl://localhost:8466"]);
});

test("a wrong address is explained", () => {
  const choices = /grpc\+insecure:.*grpc\+ssl:.*grpc\+google:/;
  for (const [address, message] of [
    ...["grpc:", "grpc:localhost:1", "http://localhost:1", "grpc+tls:localhost", "unix:/x"].map(
      (a) => [a, choices],
    ),
    ["localhost:70000", /port from 1 to 65535/],
    ["a/../b:1", /no valid host/],
    ["localhost:1?root_certificates=x", /cannot take the parameter/],
    ["grpc+ssl://localhost?private_key=x", /both private_key and certificate_chain/],
    ["grpc+google://localhost", /never looks for any/],
  ]) {
    const args = ["--help", "--allow-target", address];
    const { status, stderr } = spawnSync(program, args, { encoding: "utf8" });
    assert.equal(status, 2, address);
    assert.match(stderr, message);
  }
});

test("TLS checks the server's certificate", async (t) => {
  const mock = await startMock(t, methods, { tls: server });
  const trusting = (host, root) => `grpc+ssl://${host}:${mock.port}?root_certificates=${root}`;
  assert.equal((await captureFrom(t, trusting("localhost", server.certificate))).phase, "saved");
  assert.equal((await captureFrom(t, trusting("127.0.0.1", server.certificate))).phase, "saved");
  const codeWith = async (root) => (await captureFrom(t, trusting("localhost", root))).error.code;
  assert.equal(await codeWith(client.certificate), "tls-failed");
  assert.equal(await codeWith(join(folder, "absent")), "bad-credentials");
  assert.equal(mock.calls("Profile").length, 2);
});

test("TLS presents a client certificate", async (t) => {
  const tls = { ...server, clientRoot: client.keyPair.cert_chain };
  const mock = await startMock(t, methods, { tls });
  const address = `grpc+ssl://${mock.address}?root_certificates=${server.certificate}`;
  assert.equal((await captureFrom(t, address)).phase, "failed");
  const identified = `${address}&private_key=${client.key}&certificate_chain=${client.certificate}`;
  assert.equal((await captureFrom(t, identified)).phase, "saved");
});

test("the Google scheme signs calls with the file that is named, and no other", async (t) => {
  const mock = await startMock(t, methods, { tls: server });
  const serviceAccount = (name) =>
    JSON.stringify({
      ...{ type: "service_account", private_key_id: "1", client_id: "1" },
      ...{
        client_email: `${name}@example.invalid`,
        private_key: String(client.keyPair.private_key),
      },
    });
  const [named, ambient] = [join(folder, "named"), join(folder, "ambient.json")];
  writeFileSync(ambient, serviceAccount("ambient"));
  const capture = (content) => {
    writeFileSync(named, content);
    const address = `grpc+google://localhost:${mock.port}?credentials=${named}&root_certificates=${server.certificate}`;
    return captureFrom(t, address, { env: { GOOGLE_APPLICATION_CREDENTIALS: ambient } });
  };
  const bearer = () => mock.calls("Profile").at(-1).metadata.get("authorization")[0].slice(7);

  assert.equal((await capture(serviceAccount("named"))).phase, "saved");
  const [head, claims, signature] = bearer().split(".");
  assert.equal(JSON.parse(Buffer.from(claims, "base64url")).iss, "named@example.invalid");
  const key = createPublicKey(client.keyPair.private_key);
  assert.ok(
    verify("sha256", Buffer.from(`${head}.${claims}`), key, Buffer.from(signature, "base64url")),
  );

  assert.equal((await capture("an-access-token\n")).phase, "saved");
  assert.equal(bearer(), "an-access-token");
  assert.equal((await capture('{"type": "authorized_user"}')).error.code, "bad-credentials");
  assert.equal(mock.calls("Profile").length, 2);
});
