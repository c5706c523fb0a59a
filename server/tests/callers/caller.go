// Solves one board on the daemon at the given address, through generated stubs.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"google.golang.org/grpc"
	puzzlev1 "puzzled/puzzle/v1"
)

func main() {
	connection, err := grpc.Dial(os.Args[1], grpc.WithInsecure())
	if err != nil {
		log.Fatal(err)
	}
	board := &puzzlev1.Instance{Puzzle: &puzzlev1.Instance_Snakes{Snakes: &puzzlev1.Snakes{}}}
	client := puzzlev1.NewSolverServiceClient(connection)
	response, err := client.Solve(context.Background(), &puzzlev1.SolveRequest{Instance: board})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(response.Result.Answer)
}
