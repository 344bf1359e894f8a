package com.example.shop;

import java.util.UUID;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Gives a token to whoever knows the shop's password. The token lasts as long as the process. */
@RestController
class Logins {
    record Login(String password) {}

    record Token(String token) {}

    private final String password;
    private final String token = UUID.randomUUID().toString();

    Logins(@Value("${shop.password:open-sesame}") String password) {
        this.password = password;
    }

    @PostMapping("/login")
    Token logIn(@RequestBody Login login) {
        require(password.equals(login.password()));
        return new Token(token);
    }

    void check(String authorization) {
        require(authorization.equals("Bearer " + token));
    }

    private static void require(boolean allowed) {
        if (!allowed) {
            throw new ResponseStatusException(HttpStatus.UNAUTHORIZED);
        }
    }
}
