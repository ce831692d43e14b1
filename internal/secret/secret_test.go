package secret

import (
	"strings"
	"testing"
)

func TestSecretsAreMasked(t *testing.T) {
	body := strings.Repeat("aB3d", 9)
	for format, value := range map[string]string{
		"use % now": "ghp_" + body, "key %.": "sk-ant-api03-" + body, "id %": "AKIA" + strings.Repeat("Q7", 8), "jwt %": "eyJ" + body + "." + body,
		"密码是 %": "Tq7!mzr42", "密碼：%。": "hunter22", "mysql://app:%@db.example/shop": "Wv93kLp2", "DB_PASSWORD=%": "swordfish",
		`{"apiKey": "%"}`: body, "The wifi password is %.": "Maple99tree", "my password for the router is %": "c0rrect-horse",
		`password = "%"`: "two words", "Authorization: Bearer %": body, "AWS_SECRET_ACCESS_KEY=%": body + "/+x", "a % b": "<PRIVATE>x <private>y</private> z</private>",
		"DB_PASSWORD=%\n": "Tulip.Garden.Rain", "JWT_SECRET=%": "k3Xp9vQ2mz", "my password is %": "correcthorsebattery", "postgres://app:%@db/x": "a/Zq7vKp2m",
		"a %": "<private>never closed", "a\n%\nb": "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n\nabc=\n-----END RSA PRIVATE KEY-----",
	} {
		if got, want := Mask(strings.Replace(format, "%", value, 1)), strings.Replace(format, "%", Placeholder, 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSecretsAreMaskedInAnySyntax(t *testing.T) {
	for _, format := range []string{
		"DB_PASS=%", "STRIPE_KEY=%%", "ENCRYPTION_KEY=%%", "DB_PASSWORD2=%", "JWT_SECRET=%", "define('DB_PASSWORD', '%')", "'password' => '%'",
		"<password>%</password>", "os.environ['API_KEY'] = '%'", "Password (staging): %", "The password to the staging box is %",
		"Password:\n%", "- name: DB_PASSWORD\n  value: %", "client-key-data: %%", "curl -u admin:% localhost", "账号密码：admin / %",
		"密码（测试环境）：%", "% is the password", "mysql -uroot -p% shop", "deploy --token %",
		`{"name":"DB_PASSWORD","value":"%"}`, "{\n  \"key\": \"SMTP_PASSWORD\",\n  \"value\": \"%\"\n}", `{"value":"%","name":"DB_PASSWORD"}`,
		"resources: {}\nenv:\n- name: HOST\n  value: localhost\n- name: DB_PASSWORD\n  value: %", `{"name":"bob","password":"%","value":"premium"}`,
		`{"valueType":"string","name":"DB_PASSWORD","value":"%"}`, `{"name":"DB_PASSWORD","valueType":"string","value":"%"}`,
		`[{"name":"HOST","value":"localhost"},{"name":"DB_PASSWORD","value":"%"},{"name":"MODE","value":"premium"}]`,
		`{"ParameterKey":"DBPassword","ParameterValue":"%"}`, `['name' => 'DB_PASSWORD', 'value' => '%']`,
		`{"Name":"DB_PASSWORD","Type":"SecureString","Value":"%"}`, `{\"name\":\"DB_PASSWORD\",\"value\":\"%\"}`,
	} {
		for _, value := range []string{"Zq7vKp2mX9wLr4Tb", "x8Hn3kQ0pLs5WvYd"} {
			if got, want := Mask(strings.ReplaceAll(format, "%", value)), strings.Replace(strings.Replace(format, "%%", "%", 1), "%", Placeholder, 1); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	for _, s := range []string{
		"commit 9fceb02d0ae598e95dc970b74767f19372d61af8", "The password is stored in the vault.", "password: string", "token = os.Getenv(name)",
		"API_KEY=$OPENAI_KEY", "https://example.com:8080/a@b", "the task-management-for-everyone app", "npm_config_cache_directory_2",
		"密码是六位数字", "wrap it in `<private>` tags", "Basic understanding of tokens", "password=[masked]",
		"We use basic HTML5/CSS3/JavaScript here.", "The token is OAuth2-compatible now.", "password_hash: argon2id", "密码是Argon2id哈希的",
	} {
		if got := Mask(s); got != s {
			t.Errorf("%q became %q", s, got)
		}
	}
}

func FuzzBlank(f *testing.F) {
	f.Add("password for x is a1b2c3d4 <private>-----BEGIN PRIVATE KEY----- ://a:b@ bearer ")
	f.Fuzz(func(t *testing.T, s string) {
		if blanked := Blank(s); len(blanked) != len(s) || strings.Count(blanked, "\n") != strings.Count(s, "\n") || Blanked(Collapse(blanked)) {
			t.Errorf("%q became %q", s, blanked)
		}
	})
}
