"""What a picture shows at one moment, as pure data. Each function here returns shapes."""
